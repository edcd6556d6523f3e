package dev.mart.node.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/// While open, makes the system refuse this process's writes beyond an offset in any file, much as a full disk
/// does.
final class FileSizeLimit implements AutoCloseable {
    private static final int RLIMIT_FSIZE = 1;

    private final MemorySegment limits = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, 2);
    private final long previous;

    FileSizeLimit(long bytes) {
        call("getrlimit");
        previous = limits.get(ValueLayout.JAVA_LONG, 0);
        set(bytes);
    }

    @Override
    public void close() {
        set(previous);
    }

    private void set(long bytes) {
        limits.set(ValueLayout.JAVA_LONG, 0, bytes);
        call("setrlimit");
    }

    @SuppressWarnings("restricted") // Java has no other way to set a resource limit.
    private void call(String function) {
        Linker linker = Linker.nativeLinker();
        MethodHandle handle = linker.downcallHandle(
                linker.defaultLookup().findOrThrow(function),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.ADDRESS));
        assertThatCode(() -> assertThat((int) handle.invokeExact(RLIMIT_FSIZE, limits))
                        .isZero())
                .doesNotThrowAnyException();
    }
}
