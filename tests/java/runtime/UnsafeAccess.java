// Unsafe writes and reads fields by offset, and allocates without a constructor. It is called through
// generated code, because javac's warning about it cannot be suppressed.
// jdk: 17-21
// generator: UnsafeAccess$Generator
// java: Generated
// calligraph: --main Generated
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;

class UnsafeAccess {
    static class Bare {
        Bare() {} // dead from rta

        void use() {} // live
    }

    static class Written {
        void use() {} // live
    }

    static class Holder {
        Written slot;
    }

    static final Holder HOLDER = new Holder();

    static Object unsafe() throws Exception {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return field.get(null);
    }

    static Object slot() throws Exception {
        return Holder.class.getDeclaredField("slot");
    }

    static Object value() {
        return new Written();
    }

    static void use(Object bare) {
        ((Bare) bare).use();
        HOLDER.slot.use();
    }

    static class Generator {
        static final String UNSAFE = "sun/misc/Unsafe";

        static void get(MethodVisitor code, String method, String type) {
            code.visitMethodInsn(INVOKESTATIC, "UnsafeAccess", method, "()Ljava/lang/Object;", false);
            code.visitTypeInsn(CHECKCAST, type);
        }

        public static void main(String[] args) throws Exception {
            var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V1_8, ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
            MethodVisitor main = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
            get(main, "unsafe", UNSAFE);
            main.visitFieldInsn(GETSTATIC, "UnsafeAccess", "HOLDER", "LUnsafeAccess$Holder;");
            get(main, "unsafe", UNSAFE);
            get(main, "slot", "java/lang/reflect/Field");
            main.visitMethodInsn(INVOKEVIRTUAL, UNSAFE, "objectFieldOffset", "(Ljava/lang/reflect/Field;)J", false);
            get(main, "value", "java/lang/Object");
            main.visitMethodInsn(INVOKEVIRTUAL, UNSAFE, "putObject", "(Ljava/lang/Object;JLjava/lang/Object;)V", false);

            get(main, "unsafe", UNSAFE);
            main.visitLdcInsn(Type.getObjectType("UnsafeAccess$Bare"));
            main.visitMethodInsn(INVOKEVIRTUAL, UNSAFE, "allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;", false);
            main.visitMethodInsn(INVOKESTATIC, "UnsafeAccess", "use", "(Ljava/lang/Object;)V", false);
            main.visitInsn(RETURN);
            main.visitMaxs(0, 0);
            Files.write(Path.of("Generated.class"), writer.toByteArray());
        }
    }
}
