name: mlviz
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - babel>=2.12
  - beautifulsoup4>=4.12
  - contourpy>=1.3
  - cvxpy>=1.6
  - ipykernel>=6.17,!=7.0.*,!=7.1.*,!=7.2.*,!=7.3.*
  - ipython>=7.34
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter_server>=2.4
  - jupyterlab>=4.4,<5
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2.2
  - pillow>=10
  - scipy>=1.13
  - threadpoolctl>=3.5
  - traitlets>=5.6
  - pip
  - pip:
      # This also brings jupyterlab-deck and the test tools.
      - -e .[test]
