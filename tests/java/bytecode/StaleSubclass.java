// A class compiled before its ancestors changed. Its super call names the grandparent, yet selects the
// parent's method (JVMS 6.5, invokespecial); its private and static methods override nothing (JVMS 5.4.5).
// jdk: 17-21
// generator: StaleSubclass$Generator
// java: Generated
// calligraph: --main Generated
// dead: Generated.maskedByPrivate Generated.maskedByStatic
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;

class StaleSubclass {
    static class Top {
        void act() {} // dead

        void maskedByPrivate() {} // live

        void maskedByStatic() {} // live
    }

    static class Middle extends Top {
        void act() {} // live
    }

    static void call(Top top) {
        top.maskedByPrivate();
        top.maskedByStatic();
    }

    static class Generator {
        static void end(MethodVisitor code) {
            code.visitInsn(RETURN);
            code.visitMaxs(0, 0);
        }

        public static void main(String[] args) throws Exception {
            var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V1_8, ACC_PUBLIC | ACC_SUPER, "Generated", null, "StaleSubclass$Middle", null);
            end(writer.visitMethod(ACC_PRIVATE, "maskedByPrivate", "()V", null, null));
            end(writer.visitMethod(ACC_STATIC, "maskedByStatic", "()V", null, null));

            MethodVisitor constructor = writer.visitMethod(0, "<init>", "()V", null, null);
            constructor.visitVarInsn(ALOAD, 0);
            constructor.visitMethodInsn(INVOKESPECIAL, "StaleSubclass$Middle", "<init>", "()V", false);
            constructor.visitVarInsn(ALOAD, 0);
            constructor.visitMethodInsn(INVOKESPECIAL, "StaleSubclass$Top", "act", "()V", false);
            end(constructor);

            MethodVisitor main = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
            main.visitTypeInsn(NEW, "Generated");
            main.visitInsn(DUP);
            main.visitMethodInsn(INVOKESPECIAL, "Generated", "<init>", "()V", false);
            main.visitMethodInsn(INVOKESTATIC, "StaleSubclass", "call", "(LStaleSubclass$Top;)V", false);
            end(main);
            Files.write(Path.of("Generated.class"), writer.toByteArray());
        }
    }
}
