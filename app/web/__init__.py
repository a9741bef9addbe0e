"""The phone page and the routes behind it. The routes are internal: only the page uses them."""
