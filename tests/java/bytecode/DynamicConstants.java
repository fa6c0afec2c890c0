// A dynamic constant calls its bootstrap method, and those of its arguments (JVMS 5.4.3.6).
// jdk: 17-21
// generator: DynamicConstants$Generator
// java: Generated
// calligraph: --main Generated
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;

class DynamicConstants {
    static class Inner {
        void use() {} // live
    }

    static class Outer {
        void use() {} // live
    }

    static Object bootstrap(MethodHandles.Lookup lookup, String name, Class<?> type) { // live
        return new Inner();
    }

    static Object invoked(Object inner) { // live
        ((Inner) inner).use();
        return new Outer();
    }

    static void consume(Object outer) {
        ((Outer) outer).use();
    }

    static Object unusedBootstrap(MethodHandles.Lookup lookup, String name, Class<?> type) { return null; } // dead

    static class Generator {
        static final String OBJECT = "Ljava/lang/Object;";
        static final String CONTEXT = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;";

        static Handle handle(String name, String parameters) {
            return new Handle(H_INVOKESTATIC, "DynamicConstants", name, parameters + ")" + OBJECT, false);
        }

        public static void main(String[] args) throws Exception {
            var invoke = new Handle(H_INVOKESTATIC, "java/lang/invoke/ConstantBootstraps", "invoke",
                    CONTEXT + "Ljava/lang/invoke/MethodHandle;[" + OBJECT + ")" + OBJECT, false);
            var inner = new ConstantDynamic("inner", OBJECT, handle("bootstrap", CONTEXT));
            var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V11, ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
            writer.newConstantDynamic("unused", OBJECT, handle("unusedBootstrap", CONTEXT));
            MethodVisitor main = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
            main.visitLdcInsn(new ConstantDynamic("outer", OBJECT, invoke, handle("invoked", "(" + OBJECT), inner));
            main.visitMethodInsn(INVOKESTATIC, "DynamicConstants", "consume", "(" + OBJECT + ")V", false);
            main.visitInsn(RETURN);
            main.visitMaxs(0, 0);
            Files.write(Path.of("Generated.class"), writer.toByteArray());
        }
    }
}
