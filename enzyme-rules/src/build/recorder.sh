#!/bin/sh
# Stands in for rustc in a rehearsal of a build. It notes the command, and puts the files that the real
# build has made where cargo expects them. A crate that the real build does not have fails.
previous=
for word in "$@"; do
    case $previous in
        --out-dir) folder=$word ;;
        --crate-name) name=$word ;;
    esac
    case $word in extra-filename=*) suffix=${word#*=} ;; esac
    previous=$word
done
[ -n "$folder" ] || exec "$@"

real=$REHEARSAL_REAL${folder#"$REHEARSAL_TARGET"}
[ -e "$real/$name$suffix.d" ] || exit 1
for file in "$real/$name$suffix.d" "$real/lib$name$suffix".*; do
    [ ! -e "$file" ] || ln -s "$file" "$folder/" || exit 1
done
# A build script only repeats what it said in the real build.
case $name in build_script_*)
    cat >"$folder/$name$suffix" <<'SCRIPT'
#!/bin/sh
exec cat "$REHEARSAL_REAL${OUT_DIR#"$REHEARSAL_TARGET"}/../output"
SCRIPT
    exec chmod +x "$folder/$name$suffix"
esac
{ printf '%s\0' "$PWD" "$@" ''; env -0; } >"$REHEARSAL_NOTES/lib$name$suffix.rlib"
