package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// MostTrendPoints is how many points [Trend] takes. Average a longer series into so many blocks.
const MostTrendPoints = 60

// Trend returns the slope of y on x, half of its 95% interval, and
// the two-sided p-value, for 5 to [MostTrendPoints] points in order.
// With z_j and u_j the projections of y and x on
// cos(πj(i+½)/n), and weights w_j = c² + (πj)², each persistence c gives
//
//	b = Σwuz / Σwu²,  R = Σw(z - bu)²,  t = b / √(R / (ν·Σwu²)),
//	L = (Σ ln w - ln Σwu² - ν ln R) / 2
//
// with ν one less than the number of cosines. Among the c whose likelihood L is
// within 1 of the best, the smallest |t| is reported.
func Trend(x, y []float64) (slope, margin, p float64) {
	n := len(y)
	u, z := make([]float64, 2*n/5), make([]float64, 2*n/5)
	var size float64
	for i := range n {
		first := math.Cos(math.Pi * (float64(i) + 0.5) / float64(n))
		before, cos := 1.0, first
		for j := range z {
			u[j] += x[i] * cos
			z[j] += (y[i] - y[0]) * cos
			before, cos = cos, 2*first*cos-before // the next multiple of the angle
		}
		size = max(size, math.Abs(y[i]-y[0]))
	}
	if size <= 1e-9*math.Abs(y[0]) { // constant but for rounding
		return 0, 0, 1
	}
	type fit struct{ slope, se, likelihood float64 }
	freedom := float64(len(z) - 1)
	fits := make([]fit, 0, 9)
	best := math.Inf(-1)
	for _, c := range [...]float64{0, 2, 4, 8, 16, 32, 64, 128, 10000} {
		weight := func(j int) float64 { return c*c + math.Pi*math.Pi*float64((j+1)*(j+1)) }
		var uu, uz, residual float64
		product := 1.0 // at most 1e8^24, well within range
		for j := range z {
			uu += weight(j) * u[j] * u[j]
			uz += weight(j) * u[j] * z[j]
			product *= weight(j)
		}
		b := uz / uu
		for j := range z {
			residual += weight(j) * (z[j] - b*u[j]) * (z[j] - b*u[j])
		}
		if residual == 0 {
			return b, 0, 0
		}
		likelihood := (math.Log(product) - math.Log(uu) - freedom*math.Log(residual)) / 2
		fits = append(fits, fit{slope: b, se: math.Sqrt(residual / (freedom * uu)), likelihood: likelihood})
		best = max(best, likelihood)
	}
	least := math.Inf(1)
	student := distuv.StudentsT{Sigma: 1, Nu: freedom}
	for _, f := range fits {
		if t := math.Abs(f.slope / f.se); f.likelihood >= best-1 && t < least {
			least, slope, margin = t, f.slope, f.se
		}
	}
	return slope, margin * criticalT()[len(z)-1], 2 * student.Survival(least)
}

// criticalT holds Student's t at 97.5% for each degree of freedom that a test
// can have. Inverting the distribution is slow.
var criticalT = sync.OnceValue(func() (t [2 * MostTrendPoints / 5]float64) {
	for nu := 1; nu < len(t); nu++ {
		t[nu] = distuv.StudentsT{Sigma: 1, Nu: float64(nu)}.Quantile(0.975)
	}
	return t
})
