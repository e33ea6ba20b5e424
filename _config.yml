title: From Least Squares to Sparse Hedging
author: The lecturelib developers
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints"]

parse:
  myst_enable_extensions: [amsmath, deflist, dollarmath]

html:
  # The site's address, once it has one. Notebooks then install the library from it.
  baseurl: ""

repository:
  # The repository's address, once it has one. With both, chapters link to Colab and Binder.
  url: ""
  branch: main

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
    - lecturelib.publish.extension
  config:
    language: en
    add_module_names: false
    autodoc_typehints: none
    autodoc_member_order: bysource
    default_role: code
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    napoleon_use_param: false
    napoleon_use_rtype: false
    myst_heading_anchors: 3
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_copy_source: false
    html_context:
      default_mode: auto
    html_sourcelink_suffix: ""
    html_theme_options:
      navbar_persistent: []
      home_page_in_toc: true
      use_download_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
    pygments_style: a11y-high-contrast-light
    latex_use_xindy: false
    latex_domain_indices: false
    latex_toplevel_sectioning: chapter
    latex_elements:
      papersize: a4paper
      extraclassoptions: openany,oneside
      printindex: ""
      fncychap: ""
      fontpkg: |
        \setmainfont{FreeSerif}[Extension=.otf, UprightFont=*, ItalicFont=*Italic, BoldFont=*Bold, BoldItalicFont=*BoldItalic]
        \setsansfont{FreeSans}[Extension=.otf, UprightFont=*, ItalicFont=*Oblique, BoldFont=*Bold, BoldItalicFont=*BoldOblique]
        \setmonofont{DejaVuSansMono}[Path=./, Extension=.ttf, Scale=0.84, HyphenChar=None, UprightFont=*, ItalicFont=*-Oblique, BoldFont=*-Bold, BoldItalicFont=*-BoldOblique]
      fvset: \fvset{fontsize=\footnotesize}
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      preamble: |
        \usepackage{adjustbox}
        \newcolumntype{T}{L}\setlength{\tymin}{66pt}
        \setcounter{secnumdepth}{-2}
        \tracinglostchars=2
        \makeatletter
        \renewcommand{\chaptermark}[1]{\markboth{#1}{}}
        \fancypagestyle{normal}{\fancyhf{}\fancyhead[L]{\py@HeaderFamily\nouppercase{\leftmark}}%
          \fancyfoot[R]{\py@HeaderFamily\thepage}\renewcommand{\headrulewidth}{0.4pt}}
        \makeatother
      sphinxsetup: noteBgColor={RGB}{247,249,251}
