// Early versions of javac, and other compilers, leave it to the call site to call toString.
// jdk: 17-21
// generator: ObjectConcatenation$Generator
// java: Generated
// calligraph: --main Generated
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;

class ObjectConcatenation {
    static class Shown {
        public String toString() { return "shown"; } // live
    }

    static Object make() {
        return new Shown();
    }

    static class Generator {
        public static void main(String[] args) throws Exception {
            var bootstrap = new Handle(H_INVOKESTATIC, "java/lang/invoke/StringConcatFactory", "makeConcat",
                    "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)"
                            + "Ljava/lang/invoke/CallSite;",
                    false);
            var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V9, ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
            MethodVisitor main = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
            main.visitInsn(LCONST_1);
            main.visitMethodInsn(INVOKESTATIC, "ObjectConcatenation", "make", "()Ljava/lang/Object;", false);
            main.visitInvokeDynamicInsn("concat", "(JLjava/lang/Object;)Ljava/lang/String;", bootstrap);
            main.visitInsn(RETURN);
            main.visitMaxs(0, 0);
            Files.write(Path.of("Generated.class"), writer.toByteArray());
        }
    }
}
