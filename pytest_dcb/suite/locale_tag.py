"""Checks a brief's `locale`."""


def locale_tag(written: str) -> str:
    """The BCP 47 tag in its usual spelling: de_de is de-DE. Raises `ValueError` for one that Babel has no data for."""
    # Imported here, so that a suite with no locale starts without Babel.
    import babel

    try:
        parts = babel.parse_locale(written.strip().replace("-", "_"))
        if "@" not in written and babel.Locale.parse("_".join(filter(None, parts))).language != "root":
            language, territory, script, variant = parts[:4]
            return "-".join(filter(None, (language, script, territory, variant)))
    except (ValueError, babel.UnknownLocaleError):
        pass
    raise ValueError(
        f'`locale` is a language with an optional country, such as "de" or "de-DE", and "{written}" is none'
    )
