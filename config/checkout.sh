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
    classes='' stale=''
    for module in mart-common mart-engine mart-node mart-server mart-cli mart-bench; do
        classes=$classes$root/$module/target/classes:
        if [ ! -f "$libraries" ] || [ ! -d "$root/$module/target/classes" ] ||
            [ -n "$(find "$root/pom.xml" "$root/$module/pom.xml" "$root/$module/src/main" -newer "$libraries")" ]; then
            stale=yes
        fi
        [ "$module" != "$target" ] || break
    done
    if [ -n "$stale" ]; then
        command -v mvn >/dev/null || fail "building needs Apache Maven (https://maven.apache.org), and mvn is not on the PATH"
        echo "mart: building..." >&2
        JAVA_HOME=$jdk MAVEN_OPTS="-XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}" \
            mvn -B -q -f "$root/pom.xml" -Dquick -pl "$target" -am process-classes </dev/null >&2 || fail "the build failed"
    fi
    launch "$root/mart-cli/target/jvm.args" "$classes$(cat "$libraries")" "$@"
}
