name: simulating-games
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - jupyterlab>=4.2,<5
  - matplotlib>=3.9
  - ipywidgets>=8.1.3,<9
  - numpy>=2.0
  - nbval>=0.11
  - tqdm>=4.66
  - pip
  - pip:
      - .
