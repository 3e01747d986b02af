# A robot delivers parcels along a corridor that it shares with people, for a shift of six rounds.
# They block a round as often as they carry a parcel along, so they add variance and nothing else.
horizon: 6
tabular:
  states: [usual, blocked, helped, cordoned]
  actions: [carry_on, extra_parcel, cordon_off]
  start: usual
  transitions:
    usual: &shared
      carry_on: &people {usual: 0.5, blocked: 0.25, helped: 0.25}
      extra_parcel: *people
      cordon_off: cordoned
    blocked: *shared
    helped: *shared
    cordoned: {carry_on: cordoned, extra_parcel: cordoned, cordon_off: cordoned}
  features:
    deliveries:
      usual: {carry_on: 1, extra_parcel: 2, cordon_off: 1}
      blocked: {carry_on: 0, extra_parcel: 1, cordon_off: 0}
      helped: {carry_on: 2, extra_parcel: 3, cordon_off: 2}
      cordoned: {carry_on: 1, extra_parcel: 2, cordon_off: 1}
    rounds_cordoned: {cordoned: 1}
