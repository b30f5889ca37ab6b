"""Finds each design's screenshot in the store for the report, or takes it again."""

import re
from contextlib import closing

from pytest_dcb.browser.renderer import MAX_FULL_SIZE_DESIGNS, stored_screenshot
from pytest_dcb.concurrency import BackgroundLoop, map_ordered
from pytest_dcb.design import Design
from pytest_dcb.display import Display
from pytest_dcb.errors import DcbError
from pytest_dcb.evaluation import Evaluator, display_of
from pytest_dcb.run import DesignResult, Run

KEY = re.compile(r"[0-9a-f]{32}")


def _design_of(result: DesignResult, runs: list[Run]) -> Design | None:
    """The copy that a run kept, or its file if the HTML is unchanged and no other files were recorded."""
    kept = next(filter(None, (run.kept_design(result.digest) for run in runs)), None)
    if kept is None or not (kept.assets or kept.responses):
        # A run of format 1 kept no assets, and they may lie beside the file.
        return result.unchanged_file() or kept
    return kept


async def _retake(pages: list[tuple[Design, Display]], evaluator: Evaluator, half: bool) -> list[str]:
    async with evaluator:
        return await map_ordered(lambda page: evaluator.take_screenshot(*page, half=half), pages)


def find_screenshots(results: list[DesignResult], runs: list[Run], evaluator: Evaluator) -> tuple[list[str], str]:
    """Each design's key among the store's screenshots, or "" for none; and why no browser could help, if so."""
    keys = [result.capture_key for result in results]
    keys = [key if KEY.fullmatch(key) and stored_screenshot(evaluator.store, key, half=True) else "" for key in keys]
    try:
        lost = {
            index: (design, display_of(runs[0].brief[result.brief]))
            for index, result in enumerate(results)
            if (result.signature or result.capture_key) and not keys[index] and (design := _design_of(result, runs))
        }
        if lost:
            # The caller's thread may have an event loop running, as a notebook's has.
            with closing(BackgroundLoop("dcb-screenshots")) as loop:
                half = len(results) > MAX_FULL_SIZE_DESIGNS
                for index, key in zip(
                    lost, loop.submit(_retake([*lost.values()], evaluator, half)).result(), strict=True
                ):
                    keys[index] = key
    except DcbError as error:
        return keys, str(error)
    return keys, ""
