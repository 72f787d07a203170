# `make` leaves the engine beside this file, as `tabiya`.
#
# `make EXE=NAME [EVALFILE=PATH]` is OpenBench's interface. Its workers pass nothing else, even to tune, so that
# build has the search's tunables as UCI options. Add FEATURES= to do without them.
#
# With an llvm-profdata that fits the compiler, the build is guided by a profile of `bench`, and takes twice as
# long. `rustup component add llvm-tools` gives one, PROFDATA=PATH names another, and PROFDATA= does without.

ifdef EXE
FEATURES ?= tune
endif
EXE ?= tabiya
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
PROFDATA ?= $(wildcard $(subst \,/,$(shell rustc --print target-libdir))/../bin/llvm-profdata$(SUFFIX))
export EVALFILE

BUILD := cargo build --release --locked --features "$(FEATURES)" --target-dir target
BINARY := target/release/tabiya$(SUFFIX)
PROFILE := $(CURDIR)/target/profile
with_flag = --config "target.'cfg(all())'.rustflags=['$(1)']"

.PHONY: engine
engine:
ifeq ($(PROFDATA),)
	$(BUILD)
else
	rm -rf "$(PROFILE)"
	$(BUILD) $(call with_flag,-Cprofile-generate=$(PROFILE))
	rm -rf "$(PROFILE)"
	$(BINARY) bench
	$(BINARY) bench 9 --variant turfwars
	$(BINARY) bench 9 --variant trid
	"$(PROFDATA)" merge --output "$(PROFILE)/merged" "$(PROFILE)"/*.profraw
	$(BUILD) $(call with_flag,-Cprofile-use=$(PROFILE)/merged)
endif
	cp "$(BINARY)" "$(EXE:.exe=)$(SUFFIX)"
