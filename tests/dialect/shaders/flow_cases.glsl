// Control flow that is both C and the dialect, so that the C compiler says what it should give.
// In each case x and y differ between lanes and n does not. All lie in [0, 16).

FLOW(nested_branches)
{
    int r = 1;
    if (x > y) {
        r = x * x * y + x / 3 + y % 5 + (x << 2) - (y ^ x) * n;
        if (n > 7)
            r = r / 7 + r % 11 + r / 3;
        else if (x > 12)
            return -r;
    } else if (x == y || (n < 3 && y / (x + 1) > 2)) {
        r = n;
    } else {
        r += y > 9 ? y / 3 + x / 5 + y % 7 : x - n;
    }
    return r * 3 + 1;
}

FLOW(break_and_continue)
{
    int sum = 0;
    for (int i = 0; i < 40; i++) {
        if (i % 3 == x % 3)
            continue;
        if (sum > 8 * y + n)
            break;
        sum += i;
        if (i == n)
            continue;
        sum++;
    }
    return sum;
}

FLOW(counter_outlives_loop)
{
    int i = 0, steps = 0;
    for (; i < n + 2; i++, steps += 2)
        if (i * y > 3 * x)
            break;
    return 100 * i + steps;
}

FLOW(return_from_nested_loops)
{
    for (int i = 0; i < x; i++) {
        for (int j = i; j < n; j++) {
            if (i * j == y + 6)
                return 100 * i + j;
            if (j > y)
                break;
        }
        if (i + y == 20)
            return -i;
    }
    return -100;
}

FLOW(collatz)
{
    int value = 1 + x + 16 * y, steps = n;
    while (value != 1) {
        value = value % 2 == 0 ? value / 2 : 3 * value + 1;
        steps++;
    }
    return steps;
}

FLOW(rotating_variables)
{
    int a = x, b = y, c = n, p = 1, q = 2;
    for (int i = 0; i < n; i++) {
        int first = a, other = p;
        a = b;
        b = c;
        c = first;
        p = q;
        q = other;
    }
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a + 100 * c + 10000 * p;
}

FLOW(uniform_loop_in_divergent_branch)
{
    int total = 5;
    if (x > 7) {
        for (int i = 0; i < 100; i++) {
            if (i >= n)
                break;
            total += i * i;
        }
    }
    for (int i = 0; i < total % 4; i++)
        y += total;
    return y;
}

FLOW(short_circuits)
{
    int effects = 0;
    if (x > 5 && ++effects + y > 9)
        effects += 10;
    if (y > 5 || (effects += 100) > n + 100)
        effects += 1000;
    while (x-- > 10)
        effects *= 2;
    return effects + x;
}

FLOW(computed_indices)
{
    int counts[5];
    for (int i = 0; i < 5; i++)
        counts[i] = i;
    int cursor = x;
    for (int i = 0; i < y; i++)
        counts[cursor++ % 5] += n;
    return counts[n % 5] + 100 * counts[x % 5] + cursor;
}

FLOW(calls_within_loops)
{
    int sum = 0;
    while (true) {
        sum += return_from_nested_loops(x, y, n) & 15;
        if (--y < 0)
            return sum;
        if (sum > 60)
            break;
    }
    return -sum;
}

// `hidden` is read only where the first branch ran, and `seen` and `once_seen` also where it did not.
FLOW(values_of_skipped_branches)
{
    int gate = 0, hidden = x * 3, seen = y * 5, once_seen = 7, r = 0;
    if (x > y) {
        gate = collatz(x, y, n) % 4;
        hidden = gate + y;
        seen = gate + x;
        once_seen = seen * hidden;
    }
    if (gate > 0)
        r = collatz(hidden, y, once_seen);
    if (gate > 0 || y == n)
        r += once_seen;
    return r + 1000 * seen;
}

// Each old value is still needed after its variable has been updated.
FLOW(old_values_outlive_updates)
{
    int a = x * y, b = a, c = x + n;
    for (int i = 0; i < y; i++) {
        int old = a;
        if (x > i) {
            a = collatz(x, i, a);
            if (n > 5)
                b = collatz(i, y, old + c);
        } else {
            b += old;
        }
        b -= old % 7;
    }
    return a + 100 * b + c;
}

#define EACH_FLOW(X) \
    X(0, nested_branches) X(1, break_and_continue) X(2, counter_outlives_loop) X(3, return_from_nested_loops) \
    X(4, collatz) X(5, rotating_variables) X(6, uniform_loop_in_divergent_branch) X(7, short_circuits) \
    X(8, computed_indices) X(9, calls_within_loops) X(10, values_of_skipped_branches) \
    X(11, old_values_outlive_updates)
