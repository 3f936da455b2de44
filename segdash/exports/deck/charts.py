"""Native charts, each with the workbook that PowerPoint's “Edit Data” opens."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import xlsxwriter
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION, XL_MARKER_STYLE, XL_TICK_MARK
from pptx.enum.dml import MSO_LINE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from segdash.exports.deck.canvas import Box, Slide, clean, paint
from segdash.figures.base import FAINT, GRID


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float]
    """NaN leaves a gap."""
    colours: str | Sequence[str] | None = None
    """One for all, or one for each value. None draws nothing."""


class _ChartData(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        """The stock workbook would turn a label such as "=1+1" into a formula."""
        file = io.BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
            sheet, figures = book.add_worksheet(), book.add_format({"num_format": self.number_format})
            sheet.set_column(0, 0, 40)
            for row, category in enumerate(self.categories, 1):
                sheet.write_string(row, 0, category.label)
            for column, series in enumerate(self, 1):
                sheet.write_string(0, column, series.name)
                sheet.write_column(1, column, series.values, figures)
        return file.getvalue()


def column_chart(slide: Slide, box: Box, title: str, categories: Sequence[str], series: Series) -> None:
    """Shares, each written above its column."""
    chart = _add(slide, box, XL_CHART_TYPE.COLUMN_CLUSTERED, title, categories, [series], "0%")
    _scale(chart, 0, None)
    chart.font.size = slide.font_size(12 if len(categories) <= 10 else 8)
    chart.plots[0].gap_width = 45
    labels = chart.plots[0].series[0].data_labels
    labels.show_value, labels.number_format = True, "0%"


def row_bars(
    slide: Slide,
    box: Box,
    title: str,
    categories: Sequence[str],
    series: Sequence[Series],
    scale: tuple[float, float],
    number_format: str,
    stacked: bool = False,
) -> Any:
    """Bars that fill the box exactly, to lie beside the rows of a table that names them."""
    kind = XL_CHART_TYPE.BAR_STACKED if stacked else XL_CHART_TYPE.BAR_CLUSTERED
    chart = _add(slide, box, kind, title, categories, series, number_format)
    _scale(chart, *scale)
    chart.category_axis.reverse_order, chart.category_axis.visible = True, False
    chart.plots[0].gap_width, chart.plots[0].overlap = (90, 100) if stacked else (80, 0)
    area = chart._chartSpace.chart.plotArea
    for layout in area.xpath("c:layout"):
        area.remove(layout)
    whole = (
        '<c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
        '<c:x val="0"/><c:y val="0"/><c:w val="1"/><c:h val="1"/>'
    )
    area.insert(0, parse_xml(f"<c:layout {nsdecls('c')}><c:manualLayout>{whole}</c:manualLayout></c:layout>"))
    return chart


def add_whiskers(series: Any, side: str, lengths: Sequence[float]) -> None:
    """Error bars on the "minus" or "plus" side of a series, for which python-pptx has no interface."""
    points = "".join(
        f'<c:pt idx="{at}"><c:v>{length if math.isfinite(length) else 0:.4f}</c:v></c:pt>'
        for at, length in enumerate(lengths)
    )
    numbers = (
        f'<c:numLit><c:formatCode>General</c:formatCode><c:ptCount val="{len(lengths)}"/>{points}</c:numLit>'
    )
    line = f'<a:ln w="9525"><a:solidFill><a:srgbClr val="{FAINT[1:]}"/></a:solidFill></a:ln>'
    bars = (
        f'<c:errBars {nsdecls("c", "a")}><c:errBarType val="{side}"/><c:errValType val="cust"/>'
        f'<c:noEndCap val="1"/><c:plus>{numbers}</c:plus><c:minus>{numbers}</c:minus>'
        f"<c:spPr>{line}</c:spPr></c:errBars>"
    )
    series._element.xpath("c:cat")[0].addprevious(parse_xml(bars))


def line_chart(
    slide: Slide, box: Box, title: str, categories: Sequence[str], series: Sequence[Series]
) -> None:
    """Values from 0 to 1. The first series is solid, and the others are references."""
    chart = _add(slide, box, XL_CHART_TYPE.LINE_MARKERS, title, categories, series, "0.00")
    _scale(chart, 0, 1)
    axis = chart.value_axis
    axis.visible = axis.has_major_gridlines = True
    axis.major_unit, axis.major_tick_mark = 0.25, XL_TICK_MARK.NONE
    axis.format.line.fill.background()
    axis.tick_labels.number_format = "0.00"
    paint(axis.major_gridlines.format.line.color, GRID)
    chart.has_legend = True
    chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    dashes = (MSO_LINE.SOLID, MSO_LINE.DASH, MSO_LINE.SQUARE_DOT)
    for drawn, given, dash in zip(chart.plots[0].series, series, dashes, strict=False):
        drawn.smooth, drawn.marker.style, drawn.marker.size = False, XL_MARKER_STYLE.CIRCLE, 6
        drawn.format.line.width, drawn.format.line.dash_style = slide.lengths(2)[0], dash
        paint(drawn.format.line.color, str(given.colours))
        _fill(drawn.marker, str(given.colours))
        drawn.marker.format.line.fill.background()


def _add(
    slide: Slide,
    box: Box,
    kind: Any,
    title: str,
    categories: Sequence[str],
    series: Sequence[Series],
    number_format: str,
) -> Any:
    data = _ChartData(number_format)
    data.categories = [clean(category) for category in categories]
    for one in series:
        data.add_series(
            clean(one.name), [float(value) if math.isfinite(value) else None for value in one.values]
        )
    frame = slide.shapes.add_chart(kind, *slide.place(box), data)
    frame.name = clean(title)
    frame.element.xpath(".//p:cNvPr")[0].set("descr", clean(title))
    chart = frame.chart
    chart.has_title = chart.has_legend = chart.plots[0].vary_by_categories = False
    chart.font.size = slide.font_size(11)
    paint(chart.font.color, None)
    chart.category_axis.major_tick_mark = XL_TICK_MARK.NONE
    paint(chart.category_axis.format.line.color, FAINT)
    for drawn, given in zip(chart.plots[0].series, series, strict=True):
        if given.colours is None:
            drawn.format.fill.background()
        elif isinstance(given.colours, str):
            _fill(drawn, given.colours)
        else:
            for point, colour in zip(drawn.points, given.colours, strict=True):
                _fill(point, colour)
    return chart


def _scale(chart: Any, low: float, high: float | None) -> None:
    axis = chart.value_axis
    axis.minimum_scale, axis.maximum_scale = low, high
    axis.visible = axis.has_major_gridlines = False


def _fill(part: Any, colour: str) -> None:
    part.format.fill.solid()
    paint(part.format.fill.fore_color, colour)
