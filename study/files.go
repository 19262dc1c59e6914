package study

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
)

// CSV has a row for the date or, with a year, for each of its days. Times are on the place's clocks.
func (r *Report) CSV() []byte {
	rows := [][]string{{"date", "sun_hours", "possible_hours", "first_sun", "last_sun", "spells", "energy_kwh_m2", "unshaded_kwh_m2", "caveats"}}
	days := []Day{r.day}
	if r.Year != nil {
		days = r.Year.Days
	}
	for _, day := range days {
		var first, last string
		var spells []string
		for _, run := range day.Sun {
			spells = append(spells, clock(run[0])+"-"+clock(run[1]))
			first, last = clock(day.Sun[0][0]), clock(run[1])
		}
		rows = append(rows, []string{day.Date, fixed(day.SunHours, 3), fixed(day.PossibleHours, 3), first, last, strings.Join(spells, " "), fixed(day.energy.Shaded, 3), fixed(day.energy.Unshaded, 3), ""})
	}
	return tabulated(rows, &r.Data)
}

// CSV has a row for each point, in mean hours a day.
func (t *Table) CSV() []byte {
	rows := [][]string{{"name", "lon", "lat", "height", "before_hours", "after_hours", "lost_hours", "caveats"}}
	for _, p := range t.Points {
		rows = append(rows, []string{
			asText(p.Name), inFull(p.Lon), inFull(p.Lat), inFull(p.Height),
			hoursCell(p.Before, t.thresholdHours), hoursCell(p.After, t.thresholdHours), hoursCell(p.Lost, 0), "",
		})
	}
	return tabulated(rows, &t.Data)
}

// hoursCell has three decimals, or all of them if those would round it onto or across a threshold.
func hoursCell(hours *float64, threshold float64) string {
	if hours == nil {
		return ""
	}
	shown := rounded(*hours, 1000)
	if cmp.Compare(shown, threshold) != cmp.Compare(*hours, threshold) {
		return inFull(*hours)
	}
	return fixed(shown, 3)
}

// tabulated puts the caveats in the first row's last cell. It starts with the mark by which spreadsheets know UTF-8, if they will need it.
func tabulated(rows [][]string, data *Data) []byte {
	if len(rows) > 1 {
		rows[1][len(rows[1])-1] = strings.Join(data.Caveats(), " ")
	}
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(rows) // a buffer takes every write
	if bytes.ContainsFunc(file.Bytes(), func(r rune) bool { return r > 127 }) {
		return append([]byte("\uFEFF"), file.Bytes()...)
	}
	return file.Bytes()
}

// asText keeps a spreadsheet from running a name as a formula, even one that splits rows at semicolons.
func asText(name string) string {
	var text strings.Builder
	starts := true
	for _, r := range name {
		if starts && strings.ContainsRune("=+-@", r) {
			text.WriteByte('\'')
		}
		text.WriteRune(r)
		starts = strings.ContainsRune(";\t\r\n", r) || starts && strings.ContainsRune(` "`, r)
	}
	return text.String()
}

func fixed(value float64, decimals int) string { return strconv.FormatFloat(value, 'f', decimals, 64) }

// inFull reads back as the very same number.
func inFull(value float64) string { return fixed(value, -1) }

func clock(minutes int) string { return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60) }
