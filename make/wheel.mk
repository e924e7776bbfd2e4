.PHONY: wheel

# Installs the wheel, and the project from a git URL, outside the checkout, and runs the README's first screen from each.
# `make wheel GUIDES=1` also follows every guide from each. CI leaves that out, since `make test` follows the guides
# and both installations are checked to hold the checkout's files.
# They borrow the dependencies of .venv. `make wheel FRESH=1` installs those anew as well, which takes minutes.
WITHOUT_GUIDES := -k "not test_a_guide and not (test_the_ui and git_url)"

wheel: $(INSTALLED)
	FRESH_INSTALL=$(FRESH) $(BIN)/python -m pytest tests/install/check_installs.py tests/install/check_extras.py \
		$(if $(GUIDES),,$(WITHOUT_GUIDES)) $(ARGS)
