package streams

import "github.com/mcp-strava/mcp-strava/units"

// table describes every stream that is known by name. To add one that devices
// record, add a row at the end: a row's place is its key, which cursors keep.
var table = [...]Info{
	Time: {
		Name: "time", Aliases: []string{"elapsed"}, Label: "Time", Emoji: "⏱️",
		Unit: "s", Quantity: units.Time, Decimals: 3, Max: 4e9,
		Meaning: "time since the start, pauses included",
	},
	Distance: {
		Name: "distance", Aliases: []string{"dist"}, Label: "Distance", Emoji: "📏",
		Unit: "m", Quantity: units.Distance, Decimals: 1, Max: 1e8,
		Meaning: "distance so far",
	},
	LatLng: {
		Name: "latlng", Aliases: []string{"gps", "position", "location"}, Label: "Position", Emoji: "📍",
		Unit: "degrees", Decimals: 6, Min: -90, Max: 90,
		Meaning: "latitude and longitude; in rows only",
	},
	Altitude: {
		Name: "altitude", Aliases: []string{"elevation", "alt", "ele"}, Label: "Altitude", Emoji: "⛰️",
		Unit: "m", Quantity: units.Elevation, Decimals: 1, Min: -450, Max: 9000, Notable: 20, Measured: true,
		Meaning: "height above the sea",
	},
	Speed: {
		Name: "velocity_smooth", Aliases: []string{"speed", "pace", "velocity"}, Label: "Speed", Emoji: "💨",
		Unit: "m/s", Quantity: units.Speed, Decimals: 3, Max: 70, Notable: 0.3, Measured: true,
		Meaning: "speed, or pace",
	},
	HeartRate: {
		Name: "heartrate", Aliases: []string{"hr", "heart_rate", "pulse", "bpm"}, Label: "Heart rate", Emoji: "❤️",
		Unit: "bpm", Quantity: units.HeartRate, Min: 25, Max: 230, Notable: 5, Measured: true,
		Meaning: "heart rate",
	},
	Cadence: {
		Name: "cadence", Aliases: []string{"cad", "rpm"}, Label: "Cadence", Emoji: "🔄",
		Unit: "rpm", Quantity: units.Cadence, Decimals: 1, Max: 250, Notable: 4, Measured: true, SkipZero: true,
		Meaning: "pedal turns, strokes or steps; rows count one leg",
	},
	Power: {
		Name: "watts", Aliases: []string{"power", "watt"}, Label: "Power", Emoji: "⚡",
		Unit: "W", Quantity: units.Power, Max: 2500, Notable: 20, Measured: true,
		Meaning: "power",
	},
	Temperature: {
		Name: "temp", Aliases: []string{"temperature"}, Label: "Temperature", Emoji: "🌡️",
		Unit: "°C", Quantity: units.Temperature, Decimals: 1, Min: -60, Max: 65, Notable: 2, Measured: true,
		Meaning: "temperature at the device",
	},
	Grade: {
		Name: "grade_smooth", Aliases: []string{"grade", "gradient", "slope"}, Label: "Grade", Emoji: "📐",
		Unit: "%", Quantity: units.Grade, Decimals: 1, Min: -100, Max: 100, Notable: 2, Measured: true,
		Meaning: "rise over run",
	},
	Moving: {
		Name: "moving", Label: "Moving", Emoji: "🚦", Unit: "1 or 0", Max: 1,
		Meaning: "whether the athlete moved",
	},

	Work: {
		Name: "kj", Label: "Work so far", Emoji: "🔋",
		Unit: "kJ", Quantity: units.Energy, Decimals: 1, Max: 1e9, Notable: 100, Measured: true,
		Intermittent: true, From: []Key{Power, Time},
		Meaning: "work so far; also a position, as in from=2000kJ",
	},
	WPrimeBalance: {
		Name: "wbal", Aliases: []string{"w_bal", "wprime_balance"}, Label: "W′ balance", Emoji: "🪫",
		Unit: "kJ", Quantity: units.Reserve, Decimals: 3, Min: -1e9, Max: 1e9, Notable: 2, Measured: true,
		Intermittent: true, From: []Key{Power, Time},
		Meaning: "what is left of W′, the work that can be done above critical power",
	},
	PowerToWeight: {
		Name: "wkg", Aliases: []string{"w/kg", "w_kg", "watts_per_kg"}, Label: "Power to weight", Emoji: "⚖️",
		Unit: "W/kg", Quantity: units.PowerToWeight, Decimals: 2, Max: 1e3, Notable: 0.3, Measured: true,
		Intermittent: true, From: []Key{Power},
		Meaning: "power over that day's weight",
	},
	Torque: sensor(Info{
		Name: "torque", Label: "Torque", Emoji: "🔧",
		Unit: "Nm", Quantity: units.Torque, Decimals: 1, Max: 400, Notable: 3, From: []Key{Power, Cadence},
		Meaning: "torque at the cranks, from power and cadence",
	}),

	Balance: sensor(Info{
		Name: "balance", Aliases: []string{"left_right_balance", "lr_balance"}, Label: "Balance", Emoji: "🦵",
		Unit: "% right", Quantity: units.Balance, Decimals: 1, Max: 100, Notable: 2,
		Fields:  []string{"left_right_balance"},
		Meaning: "the right leg's share of the power",
	}),
	TorqueEffectiveness: sensor(Info{
		Name: "torque_effectiveness", Label: "Torque effectiveness", Emoji: "🦶",
		Unit: "%", Quantity: units.Percent, Decimals: 2, Max: 100, Notable: 4,
		Fields:  []string{"left_torque_effectiveness", "right_torque_effectiveness"},
		Meaning: "the share of the push on the pedals that the upstroke does not undo; mean of both legs",
	}),
	PedalSmoothness: sensor(Info{
		Name: "pedal_smoothness", Label: "Pedal smoothness", Emoji: "🦶",
		Unit: "%", Quantity: units.Percent, Decimals: 2, Max: 100, Notable: 2,
		Fields:  []string{"left_pedal_smoothness", "right_pedal_smoothness", "combined_pedal_smoothness"},
		Meaning: "mean over peak power in a pedal turn; mean of both legs",
	}),
	GroundContact: sensor(Info{
		Name: "ground_contact", Aliases: []string{"stance_time", "ground_contact_time", "gct"},
		Label: "Ground contact", Emoji: "👟",
		Unit: "ms", Quantity: units.Instant, Decimals: 1, Min: 50, Max: 2000, Notable: 10,
		Fields:  []string{"stance_time"},
		Meaning: "time on the ground in each step",
	}),
	VerticalOscillation: sensor(Info{
		Name: "vertical_oscillation", Label: "Vertical oscillation", Emoji: "↕️",
		Unit: "mm", Quantity: units.Bounce, Decimals: 1, Min: 5, Max: 400, Notable: 5,
		Fields:  []string{"vertical_oscillation"},
		Meaning: "the body's rise and fall in each step",
	}),
	VerticalRatio: sensor(Info{
		Name: "vertical_ratio", Label: "Vertical ratio", Emoji: "↕️",
		Unit: "%", Quantity: units.Percent, Decimals: 2, Max: 100, Notable: 0.5,
		Fields:  []string{"vertical_ratio"},
		Meaning: "vertical oscillation over step length",
	}),
	StepLength: sensor(Info{
		Name: "step_length", Aliases: []string{"stride_length"}, Label: "Step length", Emoji: "👣",
		Unit: "m", Quantity: units.Stride, Decimals: 3, Min: 0.05, Max: 4, Notable: 0.05,
		Fields:  []string{"step_length"},
		Meaning: "the length of one step",
	}),
	Respiration: sensor(Info{
		Name: "respiration", Aliases: []string{"respiration_rate", "enhanced_respiration_rate", "breathing_rate"},
		Label: "Respiration", Emoji: "🫁",
		Unit: "breaths/min", Quantity: units.Respiration, Decimals: 2, Min: 2, Max: 120, Notable: 3,
		Fields:  []string{"enhanced_respiration_rate", "respiration_rate"},
		Meaning: "breathing rate",
	}),
	MuscleOxygen: sensor(Info{
		Name: "smo2", Aliases: []string{"saturated_hemoglobin_percent", "muscle_oxygen"},
		Label: "Muscle oxygen", Emoji: "🩸",
		Unit: "%", Quantity: units.Percent, Decimals: 1, Max: 100, Notable: 4,
		Fields:  []string{"saturated_hemoglobin_percent"},
		Meaning: "oxygen saturation in the muscle",
	}),
	CoreTemperature: sensor(Info{
		Name: "core_temp", Aliases: []string{"core_temperature"}, Label: "Core temperature", Emoji: "🌡️",
		Unit: "°C", Quantity: units.BodyTemperature, Decimals: 2, Min: 30, Max: 44, Notable: 0.3,
		Fields:  []string{"core_temperature"},
		Meaning: "core body temperature",
	}),
	oneLeg("left_torque_effectiveness", "Left torque effectiveness", 4),
	oneLeg("right_torque_effectiveness", "Right torque effectiveness", 4),
	oneLeg("left_pedal_smoothness", "Left pedal smoothness", 2),
	oneLeg("right_pedal_smoothness", "Right pedal smoothness", 2),
}

// oneLeg returns the row of a percentage that a pedal reports, under FIT's name for it.
func oneLeg(name, label string, notable float64) Info {
	return sensor(Info{
		Name: name, Label: label, Emoji: "🦶", Unit: "%", Quantity: units.Percent, Decimals: 1, Max: 100,
		Notable: notable, Fields: []string{name}, Meaning: "that of one leg",
	})
}

// sensor completes the row of a level that is reported only while there is
// something to measure, and as 0 or not at all otherwise.
func sensor(info Info) Info {
	info.Measured, info.Intermittent, info.SkipZero = true, true, true
	return info
}
