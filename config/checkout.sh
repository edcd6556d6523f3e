# shellcheck shell=sh
# Runs a module straight from the checkout at `root`. Sourced by ./mart and mart-bench/run.
. "$root/mart-cli/src/main/package/lib/launch.sh"

# launch_module MODULE MAIN_CLASS [ARGUMENT...] first compiles MODULE and those it needs, if a source is newer.
launch_module() {
    target=$1
    shift
    find_jdk
    # Each build of the module lists its libraries in this file, last of all.
    libraries=$root/$target/target/classpath.txt
    modules='' classes=''
    for module in mart-common mart-engine mart-node mart-server mart-cli mart-bench; do
        modules="$modules $module" classes=$classes$root/$module/target/classes:
        [ "$module" != "$target" ] || break
    done
    if is_stale; then
        # Of several commands started at once, one builds and the others wait for it.
        (if command -v flock >/dev/null; then flock 9; fi && if is_stale; then build; fi) 9<"$root/pom.xml"
    fi
    launch "$root/mart-cli/target/jvm.args" "$classes$(cat "$libraries")" "$@"
}

is_stale() {
    [ -f "$libraries" ] || return 0
    for module in $modules; do
        [ -d "$root/$module/target/classes" ] || return 0
        [ -z "$(find "$root/pom.xml" "$root/$module/pom.xml" "$root/$module/src/main" -newer "$libraries")" ] || return 0
    done
    return 1
}

build() {
    command -v mvn >/dev/null || fail "building needs Apache Maven (https://maven.apache.org), and mvn is not on the PATH"
    if [ -f "$libraries" ]; then
        echo "mart: building..." >&2
    else
        echo "mart: building for the first time, which downloads its libraries and takes a few minutes..." >&2
    fi
    quiet_jvm="-XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
    JAVA_HOME=$jdk MAVEN_OPTS="$quiet_jvm ${MAVEN_OPTS:-}" \
        mvn -B -q -f "$root/pom.xml" -Dquick -pl "$target" -am process-classes </dev/null >&2 || fail "the build failed"
}
