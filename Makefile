# make demo | make test | make lint | make setup | make lock. ARGS goes to the demo or to pytest.

PYTHON ?= python3
# Torch is outside the lock, which would otherwise pull in CUDA. For a CPU build, name an index
# that has one in TORCH_INDEX.
TORCH := torch==2.13.0
TORCH_INDEX ?=
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint setup assets downloads lock

demo: setup
	@$(BIN)/tandem demo $(ARGS)

test: assets
	if [ -e .venv/ros/env.sh ]; then . .venv/ros/env.sh; fi && $(BIN)/pytest $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed

# All that the tests download, so that they themselves need no network.
assets: downloads .venv/ros/env.sh .venv/go2-installed

downloads: setup
	@$(BIN)/tandem models download --speech
	@$(BIN)/python -c "from tandem_sim.furniture import Furniture; Furniture()"
	@$(BIN)/python -c "from huggingface_hub import snapshot_download as fetch; \
		fetch('HuggingFaceTB/SmolVLM-256M-Instruct', allow_patterns=['*.json', '*.txt', '*.safetensors'])"

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c "import sys; sys.exit(None if (3, 10) <= sys.version_info < (3, 13) else 'Tandem needs Python 3.10 to 3.12: try make PYTHON=python3.12')"
	@echo "Installing into .venv, once" >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) --require-hashes --no-deps -r requirements.lock
	@$(PIP) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $(TORCH)
	@$(PIP) --no-deps --no-build-isolation --editable .
	@touch $@

.venv/ros/env.sh: .venv/installed $(wildcard ros/tandem_msgs/*/* ros/tandem/* launch/*.py config/* tests/ros_stand_ins/*.*)
	@tests/ros_stand_ins/build.sh

.venv/go2-installed: .venv/installed requirements-go2.lock tests/fakes/install.sh
	@tests/fakes/install.sh
	@touch $@

# Needs uv and Python 3.11. The `dev` extra names torch's own dependencies, less the CUDA libraries.
lock:
	echo "torch; sys_platform == 'none'" | uv pip compile pyproject.toml --extra demo --extra dev \
		--override - --universal --python-version 3.10 --generate-hashes --no-header \
		--no-annotate --quiet --no-emit-package torch -o requirements.lock
	$(BIN)/python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']['go2'], sep='\n')" \
		| uv pip compile - --constraint requirements.lock --universal --python-version 3.10 \
		--generate-hashes --no-header --no-annotate --quiet --no-emit-package numpy \
		--no-emit-package opencv-python -o requirements-go2.lock
	echo "cyclonedds>=11" | uv pip compile - --no-deps --universal --python-version 3.10 \
		--generate-hashes --no-header --no-annotate --quiet -o tests/fakes/cyclonedds.lock
	uv pip compile tests/ros_stand_ins/wheels.in --constraint requirements.lock --universal \
		--python-version 3.10 --generate-hashes --no-header --no-annotate --quiet \
		--no-emit-package numpy --no-emit-package pytest -o tests/ros_stand_ins/wheels.lock
