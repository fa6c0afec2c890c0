// The JVM calls the transformers that an agent adds.
// calligraph: --entry Agent.premain
// java: Agent$Host
// withhold: Agent$Host
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.security.ProtectionDomain;

class Agent {
    static class Tracer implements ClassFileTransformer {
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            return bytes; // live
        }
    }

    public static void premain(String options, Instrumentation jvm) { // live
        jvm.addTransformer(new Tracer());
    }

    static class Host {
        public static void main(String[] args) {
            Class<?>[] types = {Instrumentation.class};
            premain("", (Instrumentation) Proxy.newProxyInstance(null, types, (proxy, method, given) ->
                    ((ClassFileTransformer) given[0]).transform(null, "A", null, null, new byte[0])));
        }
    }
}
