// An invokedynamic with the program's own bootstrap method, as other languages' compilers write it.
// jdk: 17-21
// generator: OwnBootstrap$Generator
// java: Generated
// calligraph: --main Generated
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;

class OwnBootstrap {
    static CallSite link(MethodHandles.Lookup lookup, String name, MethodType type, MethodHandle target) { // live
        return new ConstantCallSite(target);
    }

    static void linked() {} // live

    static void loaded() {} // live

    static void unused() {} // dead

    static class Generator {
        static final String LINK = MethodType.methodType(
                        CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class, MethodHandle.class)
                .toMethodDescriptorString();

        static Handle handle(String name, String descriptor) {
            return new Handle(H_INVOKESTATIC, "OwnBootstrap", name, descriptor, false);
        }

        public static void main(String[] args) throws Exception {
            var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V1_8, ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
            MethodVisitor main = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
            main.visitInvokeDynamicInsn("call", "()V", handle("link", LINK), handle("linked", "()V"));
            main.visitLdcInsn(handle("loaded", "()V"));
            main.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", "()V", false);
            main.visitInsn(RETURN);
            main.visitMaxs(0, 0);
            Files.write(Path.of("Generated.class"), writer.toByteArray());
        }
    }
}
