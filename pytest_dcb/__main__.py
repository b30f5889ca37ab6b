from pytest_dcb.cli import main

raise SystemExit(main())
