module app {
    uses app.Main.Codec;

    provides app.Main.Codec with app.Main.Constructed, app.Main.Factory;
}
