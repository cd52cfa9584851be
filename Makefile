# The front door: every target installs what it needs. docs/contributing.md describes them all.
export PATH := $(CURDIR)/build/node/node_modules/node/bin:$(PATH)

.PHONY: program race test unit-test node-test gates sanitize lint format wasm clean
.NOTPARALLEL:

program:
	@scripts/setup.sh build
	@scripts/build.sh release chicane_program
	@ln -sf release/chicane build/chicane

race: program
	build/chicane race circuit --cars 8

test: unit-test gates node-test lint

unit-test: program
	@scripts/setup.sh test
	@cmake --preset release -DCHICANE_TESTS=ON --log-level=WARNING >/dev/null
	@scripts/build.sh release all
	ctest --test-dir build/release --output-on-failure --parallel $$(nproc)

gates: program
	@scripts/setup.sh node
	proving/run.mjs -- build/chicane

node-test: program wasm
	@scripts/setup.sh npm browser
	node --test $$(find tests -name '*.test.mjs')
	npm test --workspaces --if-present

sanitize:
	@scripts/setup.sh build test clang
	@scripts/build.sh sanitizers all
	ctest --test-dir build/sanitizers --output-on-failure --parallel $$(nproc)

lint:
	@scripts/setup.sh build test lint npm
	scripts/lint.sh

format:
	@scripts/setup.sh lint npm
	scripts/lint.sh --fix

wasm:
	@scripts/setup.sh build wasm node
	@scripts/build.sh wasm all
	@ln -sf ../scripts/chicane-wasm.mjs build/chicane-wasm

clean:
	rm -rf build
