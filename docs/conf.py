"""The site: `sphinx-build -W docs build/site`. The pages are plain Markdown, and the README is the front page."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import pending_xref

import mazefast

project = "mazefast"
release = mazefast.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
myst_heading_anchors = 4

default_role = "py:obj"  # `solve` in a docstring links to it
add_module_names = False
autodoc_preserve_defaults = True
autodoc_typehints = "none"  # the docstrings give the types in words
autosummary_generate = False
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_param = False
napoleon_use_rtype = False
python_maximum_signature_line_length = 100
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_show_copyright = False
html_copy_source = False
highlight_language = "pycon"


def _readme_as_front_page(app, name, source):
    text = source[0].replace("](../README.md", "](index.md")
    if name == "index":
        readme = Path(app.srcdir).parent.joinpath("README.md").read_text("utf-8")
        readme = readme.replace("](CHANGELOG.md", "](docs/changelog.md")
        text = re.sub(r"\]\((?!http|#)(docs/)?", lambda link: "](" if link[1] else "](../", readme) + "\n" + text
    source[0] = text


def _link_public_names(app, page):
    """In the pages' prose, `solve` or `Index.route` leads to the reference."""
    for code in list(page.findall(nodes.literal)):
        name = code.astext()
        if name.partition(".")[0] in mazefast.__all__ and isinstance(code.parent, nodes.paragraph):
            code.replace_self(
                pending_xref("", code.deepcopy(), refdomain="py", reftype="obj", reftarget=f"mazefast.{name}")
            )


def _hide_private_constructors(app, what, name, thing, options, signature, result):
    return ("", None) if signature and signature.startswith("(_") else None


def setup(app):
    app.connect("doctree-read", _link_public_names)
    app.connect("autodoc-process-signature", _hide_private_constructors)
    app.connect("source-read", _readme_as_front_page)
