"""Build with: sphinx-build -W docs docs/_build/html"""

from sklearn_entropy import __version__

project = "sklearn-entropy"
release = __version__
copyright = "2027, the sklearn-entropy developers"
extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx_gallery.gen_gallery"]
exclude_patterns = ["_build", "templates"]
html_theme = "furo"
html_title = project

myst_heading_anchors = 3
autodoc_typehints = "none"
templates_path = ["templates"]
numpydoc_show_class_members = False

# Examples named plot_* need no download, and run in the build.
sphinx_gallery_conf = {"examples_dirs": "../examples", "gallery_dirs": "gallery", "download_all_examples": False}
