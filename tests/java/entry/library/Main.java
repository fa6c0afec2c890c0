// A library's roots are whatever a client could call, subclass or pass back in.
// calligraph: --library
// withhold: Main
import lib.Api;

class Main extends Api.Template {
    protected void step() {
        forSubclasses();
    }

    public static void main(String[] args) {
        Api.accept(Api.create());
        new Main().run();
        Api.Callback callback = result -> result.read();
        callback.byDefault();
        Api.callBack(callback);
        new Api().inherited();
        Api.SHARED.read();
    }
}
