# Sourced by the test scripts, each of which defines `find_missing` to list Debian packages in `missing`.

# The argument says what to do where the packages cannot be installed. With INSTALL_ONLY set, the script ends here.
install_missing() {
    find_missing
    if ((${#missing[@]})) && command -v apt-get >/dev/null; then
        echo "Installing ${missing[*]}" >&2
        local root=(env DEBIAN_FRONTEND=noninteractive)
        ((EUID == 0)) || root=(sudo "${root[@]}")
        "${root[@]}" apt-get update -qq || true
        "${root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" || true
        find_missing
    fi
    if ((${#missing[@]})); then
        echo "error: the tests need these Debian packages, or their equivalents: ${missing[*]}" >&2
        echo "  help: $1" >&2
        exit 1
    fi
    [[ -z ${INSTALL_ONLY:-} ]] || exit 0
}
