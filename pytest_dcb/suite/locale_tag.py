"""Checks a brief's `locale`."""


def locale_tag(written: str) -> str:
    """The BCP 47 tag in its usual spelling: de_de is de-DE. Raises `ValueError` for one that Babel has no data for."""
    # Imported here, so that a suite with no locale starts without Babel.
    import babel

    try:
        language, territory, script, variant = babel.parse_locale(written.strip().replace("-", "_"))[:4]
        tag = "-".join(filter(None, (language, script, territory, variant)))
        if babel.Locale.parse(tag, sep="-").language != "root":
            return tag
    except (ValueError, babel.UnknownLocaleError):
        pass
    raise ValueError(
        f'`locale` is a language with an optional country, such as "de" or "de-DE", and "{written}" is none'
    )
