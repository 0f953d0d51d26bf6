# The checks of `make lint`, with the tools that it has installed in .venv.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^saliency_ros/.*\.py$
        pass_filenames: false
      - id: lint-imports
        name: direction of imports
        entry: .venv/bin/lint-imports
        language: system
        files: ^saliency_ros/.*\.py$
        pass_filenames: false
