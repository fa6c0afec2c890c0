// A module's public API is only in the packages that it exports.
// calligraph: --library
// java: lib.api.Client
// withhold: lib.api.Client
package lib.api;

public final class Api {
    private Api() {} // dead

    public static void serve() { // live
        lib.internal.Engine.used();
    }
}

class Client {
    public static void main(String[] args) {
        Api.serve();
    }
}
