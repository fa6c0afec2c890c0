module lib {
    exports lib.api;
}
