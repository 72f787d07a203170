# OpenBench's interface: `make EXE=NAME [EVALFILE=PATH]` leaves the engine beside this file.
# FEATURES=tune makes the search's tunables UCI options.

EXE ?= tabiya
FEATURES ?=
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
export EVALFILE

.PHONY: engine
engine:
	cargo build --release --locked --features "$(FEATURES)" --target-dir target
	cp "target/release/tabiya$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"
