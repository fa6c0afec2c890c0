package shop;

interface Discount {
    int apply(int cents);
}
