name: Deployment

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: lint
          create-args: -c conda-forge kubernetes-helm docker-compose actionlint shellcheck
      - run: micromamba run -n lint deploy/lint

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >.env
      - run: docker compose up --build --wait
      - run: curl --fail --silent --show-error --location --output /dev/null http://127.0.0.1:3000/
      - if: failure()
        run: docker compose logs
