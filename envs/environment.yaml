# Everything that the local engine needs:
#   conda env create --file envs/environment.yaml && conda activate snakedoop
name: snakedoop
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - openjdk=17
  - maven
  - pip
  - pip:
      - --requirement requirements.txt
