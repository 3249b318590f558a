#!/bin/sh
# Wraps rustc. `lto` in a profile would compile the build script's dependencies again, which are not optimised.
case " $* " in *" opt-level=2 "*) exec "$@" -Cembed-bitcode=yes -Clto=fat ;; esac
exec "$@"
