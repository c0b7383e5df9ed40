"""Reads back what a plot has drawn, so that a test can hold it against the result's tables."""

import pytest


def _one_line(text):
    return " ".join(text.split())


def drawn(result):
    """Return the plot, once it has been rendered and its title found to open the result's page."""
    plot = result.plot()
    assert plot.png().startswith(b"\x89PNG")
    assert plot.get_suptitle()
    assert "".join(repr(result).split()).startswith("".join(plot.get_suptitle().split()))
    return plot


def panels(plot, xlabel):
    """Return the panels whose x axis has a label that begins with this."""
    return [axes for axes in plot.axes if axes.get_xlabel().startswith(xlabel)]


def row_labels(axes):
    """Of panels that share their rows, only the first shows the labels."""
    first = next(each for each in axes.get_shared_y_axes().get_siblings(axes) if each.get_yticklabels())
    return [_one_line(each.get_text()) for each in first.get_yticklabels()]


def marks(axes):
    """Return the low end, the mark and the high end that are drawn in each row, by its label."""
    labels, found = row_labels(axes), {}
    for bar, mark in zip(axes.lines, axes.lines[1:], strict=False):
        if len(bar.get_xdata()) == 2 and list(bar.get_ydata()) == 2 * list(mark.get_ydata()):
            (low, high), [estimate], [place] = bar.get_xdata(), *mark.get_data()
            found[labels[place]] = (low, estimate, high)
    return found


def intervals(table, labels, factor=1):
    """Return what `marks` should find for these rows."""
    ends = factor * table[["low", "estimate", "high"]].to_numpy()
    assert len(ends)
    return {label: pytest.approx(tuple(each)) for label, each in zip(labels, ends, strict=True)}


def cells(axes):
    """Return the values of a heat map, by the labels of their row and column. Empty cells are left out."""
    values, columns = (
        axes.images[0].get_array(),
        [_one_line(each.get_text()) for each in axes.get_xticklabels()],
    )
    return {
        (row, column): value
        for row, line in zip(row_labels(axes), values.tolist(), strict=True)
        for column, value in zip(columns, line, strict=True)
        if value is not None
    }
