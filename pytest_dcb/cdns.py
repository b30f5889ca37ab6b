"""The hosts of libraries and fonts that `--dcb-allow-cdns` allows, and that the generation prompt then names."""

CDN_HOSTS = (
    *("cdn.tailwindcss.com", "cdn.jsdelivr.net", "unpkg.com", "cdnjs.cloudflare.com", "esm.sh", "code.jquery.com"),
    *("d3js.org", "cdn.plot.ly", "fonts.googleapis.com", "fonts.gstatic.com"),
)
