# shellcheck shell=sh
# Finds a JDK and starts it. Sourced by the package's bin/mart and by a checkout's launchers.

fail() {
    printf 'mart: %s\n' "$*" >&2
    exit 1
}

# Sets `jdk` to the home of a JDK 25. No other release will do, as the Vector API changes with each.
find_jdk() {
    on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || true
    for jdk in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /opt/java/* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        if [ -x "$jdk/bin/java" ] && grep -qs '^JAVA_VERSION="25[."]' "$jdk/release"; then
            return
        fi
    done
    fail "no JDK 25 found. Install one (https://adoptium.net/temurin/releases/?version=25), and set JAVA_HOME to it."
}

# launch FLAGS_FILE CLASSPATH MAIN_CLASS [ARGUMENT...] replaces this shell with the JVM.
launch() {
    flags_file=$1 classpath=$2
    shift 2
    # Without a locale, as under cron, Java would garble each argument and file name that is not ASCII.
    if [ "$(locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then
        export LC_ALL=C.UTF-8
    fi
    options=
    if grep -qsv '\[never\]' /sys/kernel/mm/transparent_hugepage/enabled; then
        options=-XX:+UseTransparentHugePages
    fi
    case "$1 ${2:-}" in
    *.Mart\ sql | *.Mart\ node | *.Mart\ backup | *.Mart\ restore | *.Mart\ help | *.Mart\ -* | *.Mart\ )
        # A client is short-lived, and needs neither the Vector API nor the optimising compiler.
        exec "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED -cp "$classpath" "$@"
        ;;
    *.Mart\ load)
        # It holds little, and only its loops over rows repay the optimising compiler's time.
        options="$options -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=20000"
        options="$options -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=400000"
        # shellcheck disable=SC2086 # The options are split into words.
        exec "$jdk/bin/java" $options -XX:+UseSerialGC -Xmn32m -Xms96m \
            "-Xmx${MART_LOAD_MEMORY:-1g}" --enable-native-access=ALL-UNNAMED -cp "$classpath" "$@"
        ;;
    esac
    # A collection stops every query while it copies what is new and alive. Few processors can only copy a little in
    # the time that a dashboard can wait, above all into memory that has never been touched.
    processors=$(getconf _NPROCESSORS_ONLN)
    if [ "$processors" -le 8 ]; then
        options="$options -XX:MaxNewSize=$((96 * processors))m"
    fi
    # By default glibc has eight arenas for each processor, and each keeps what RocksDB once allocated in it.
    export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-$processors}"
    if [ -n "${MART_MEMORY:-}" ]; then
        printf '%s\n' "$MART_MEMORY" | grep -Eqx '[1-9][0-9]*[mMgG]' ||
            fail "MART_MEMORY is \"$MART_MEMORY\", but must be a size such as 512m or 8g"
        # Each time that G1 enlarges the heap, the young generation moves to untouched memory. So a heap that has its
        # size from the start keeps less of it resident.
        options="$options -Xms$MART_MEMORY -Xmx$MART_MEMORY"
    fi
    set -f
    # shellcheck disable=SC2086 # The options are split into words.
    exec "$jdk/bin/java" "@$flags_file" $options ${MART_JAVA_OPTS:-} -cp "$classpath" "$@"
}
