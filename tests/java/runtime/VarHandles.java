// What a VarHandle writes a plain instruction reads, and the other way round.
import java.lang.invoke.MethodHandles;

class VarHandles {
    static class Written {
        void use() {} // live
    }

    static class Read {
        void use() {} // live
    }

    static class Shared {
        void use() {} // live
    }

    static class Element {
        void use() {} // live
    }

    static Shared shared;
    Written written;
    Read read;
    final Element[] row = new Element[1];

    void fill() throws ReflectiveOperationException {
        var lookup = MethodHandles.lookup();
        lookup.findVarHandle(VarHandles.class, "written", Written.class).compareAndSet(this, null, new Written());
        lookup.findStaticVarHandle(VarHandles.class, "shared", Shared.class).setRelease(new Shared());
        MethodHandles.arrayElementVarHandle(Element[].class).setVolatile(row, 0, new Element());
    }

    void fillPlainly() {
        read = new Read();
    }

    void drain() throws ReflectiveOperationException {
        written.use();
        shared.use();
        row[0].use();
        ((Read) MethodHandles.lookup().findVarHandle(VarHandles.class, "read", Read.class).getAcquire(this)).use();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        VarHandles holder = new VarHandles();
        holder.fill();
        holder.fillPlainly();
        holder.drain();
    }
}
