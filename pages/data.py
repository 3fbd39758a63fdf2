from digitlab.web.ui import look, url
from digitlab.web.ui.data import browse, digit_map, regions

look.heading("Data", "A model knows only the digits it was shown. Is your handwriting among them?")
url.view(
    {
        "gallery": ("Gallery", browse.pictures),
        "pixels": ("Pixel values", browse.pixel_values),
        "map": ("Map", digit_map.show),
        "regions": ("Decision regions", regions.show),
    }
)
