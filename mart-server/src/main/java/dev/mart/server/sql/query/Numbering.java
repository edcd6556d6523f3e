package dev.mart.server.sql.query;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Gives each distinct item a number, from 0 in the order that they come.
final class Numbering<T> {
    private final List<T> items = new ArrayList<>();
    private final Map<T, Integer> numbers = new HashMap<>();

    int numberOf(T item) {
        return numbers.computeIfAbsent(item, this::append);
    }

    List<Integer> numbersOf(List<T> all) {
        return all.stream().map(this::numberOf).toList();
    }

    /// Gives the item a new number even if it has one. It is still found under its first.
    int add(T item) {
        int number = append(item);
        numbers.putIfAbsent(item, number);
        return number;
    }

    /// -1 if the item has no number.
    int find(T item) {
        return numbers.getOrDefault(item, -1);
    }

    List<T> items() {
        return items;
    }

    private int append(T item) {
        items.add(item);
        return items.size() - 1;
    }
}
