package source

import "gnomon/internal/state"

// tourView shows what an invented tower would take from a corner of the Haight.
func tourView() View {
	const morning, noon, afternoon = "2026-12-21T09:00:00-08:00", "2026-12-21T12:00:00-08:00", "2026-12-21T15:00:00-08:00"
	stop := func(atS float64, from View, proposal bool, caption string) any {
		return state.Fields{"at": atS, "camera": from.State["camera"], "time": from.State["time"], "proposal": proposal, "caption": caption}
	}
	near := func(at string) View { return newView("", -122.4462, 37.7682, 330, 0, -44, at) }
	view := newView("Tour", -122.4400, 37.7640, 520, 320, -26, morning)
	footprint := []any{[]any{-122.44642, 37.77010}, []any{-122.44610, 37.77014}, []any{-122.44614, 37.77036}, []any{-122.44646, 37.77032}}
	view.State["buildings"], view.State["proposal"] = []any{state.Fields{"name": "Invented tower", "footprint": footprint, "height": 48}}, false
	view.State["tour"] = state.Fields{"narration": nil, "stops": []any{
		stop(0, view, false, "San Francisco's Haight, on the shortest day of the year."),
		stop(4, near(morning), false, "At nine, the sun is 15° up, and each house shades the next."),
		stop(10, near(morning), true, "Suppose that a tower of 48 m were built here."),
		stop(15, near(noon), true, "Even at noon, its shadow is 87 m long."),
		stop(21, near(afternoon), true, "By three, it reaches the next street. Click any roof to see its hours of sun."),
	}}
	return view
}
