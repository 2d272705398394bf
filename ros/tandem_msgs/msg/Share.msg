# One name's probability.
string name
float64 probability
