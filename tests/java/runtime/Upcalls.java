// Native code calls back through a method handle.
// jdk: 22+
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

@SuppressWarnings("restricted")
class Upcalls {
    static void callback() {} // live

    static void idle() {} // dead

    public static void main(String[] args) throws Throwable {
        MethodHandle target = MethodHandles.lookup().findStatic(Upcalls.class, "callback", MethodType.methodType(void.class));
        MemorySegment pointer = Linker.nativeLinker().upcallStub(target, FunctionDescriptor.ofVoid(), Arena.global());
        Linker.nativeLinker().downcallHandle(pointer, FunctionDescriptor.ofVoid()).invoke();
    }
}
