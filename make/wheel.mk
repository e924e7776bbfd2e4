.PHONY: wheel

# Installs the wheel, and the project from a git URL, outside the checkout, and runs the main job from each.
# They borrow the dependencies of .venv. `make wheel FRESH=1` installs those anew as well, which takes minutes.
wheel: $(INSTALLED)
	FRESH_INSTALL=$(FRESH) $(BIN)/python -m pytest tests/install/check_installs.py tests/install/check_extras.py $(ARGS)
