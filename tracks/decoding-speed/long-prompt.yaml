title: Long prompt
description: About 3,000 tokens of varied text and a short answer, to time how fast a prompt is read.
variables:
  issue: "####"
  chair: person
  warden: person
  baker: person
  reader: person
  engineer: person
  locker: "L-####"
  visitors: {between: [4100, 6900]}
  repair: {between: [12000, 19000], step: 50}
max_tokens: 128
# So that it is the answer that is timed, whatever strength the sweep has.
system: "Reasoning strength: low."
prompts:
  - |-
    Issue ${issue} of the Eastmere Harbour newsletter follows. One question comes after it.

    FROM THE CHAIR

    The storm on the second of the month took eleven metres of coping off the north wall and put most of it in the car park. Nobody was hurt, for which we may thank the hour and the warden, who had closed the gate at dusk against a good deal of advice. The surveyor has since been down at low water with a hammer and a long face. Her opinion is that the core of the wall is sound, that the pointing done in the seventies was the wrong mortar, and that we have perhaps two winters in which to put it right. The estimate is £${repair}. We hold about a third of that, the county may match what we raise, and the remainder will have to come from moorings, raffles and goodwill. I know that fees rose last year. I would rather explain a second rise than explain why there is no longer anything to tie up to. ${chair.name}

    MINUTES OF THE AUGUST MEETING

    Nine members attended, and two sent apologies. The July minutes were agreed after the word "deliberately" was struck from the account of the collision at the fuel berth. The treasurer reported that income was slightly ahead of budget, owing to visiting yachts, and that electricity had cost nearly twice the forecast. A meter on the east pontoon appears to run even when nothing is plugged in; an electrician will look at it. The proposal to ban paddleboards from the fairway was lost by five votes to four, and a proposal to mark a lane for them with yellow buoys was carried without dissent. The sailing school asked to use the slipway on Sunday mornings in October. This was granted, provided that trailers are gone by noon. Under other business, a member asked who owns the blue dinghy that has lain behind the ice house since Easter. Nobody did.

    TIDES FOR THE WEEK

    Day | High water | Height | Low water | Height | Sunset
    Monday | 07:42 | 4.8 m | 13:58 | 0.7 m | 19:24
    Tuesday | 08:19 | 4.7 m | 14:33 | 0.9 m | 19:22
    Wednesday | 08:55 | 4.4 m | 15:10 | 1.2 m | 19:19
    Thursday | 09:36 | 4.1 m | 15:51 | 1.5 m | 19:17
    Friday | 10:27 | 3.8 m | 16:44 | 1.8 m | 19:15

    Heights are above chart datum. A strong westerly can add half a metre, and high pressure can take away nearly as much. The bar should not be attempted within two hours of low water by anything drawing more than a metre.

    ON THE MARSH

    The first brent geese came in on Thursday, eight of them, flying so low that their reflections seemed to be doing half the work. They have travelled from the Arctic coast of Siberia to eat our eelgrass, and they will spend a week doing little else. Behind them on the mud the curlews are back in numbers, along with redshank, a scatter of grey plover still partly in their black summer waistcoats, and one spoonbill that has been photographed more often than the mayor. Sea lavender has faded to the colour of weak tea, while the samphire is turning red from the tips downward. If you walk the bank at dusk, keep dogs on a lead: a wader that is put up three times in an evening may burn more than it has eaten. The otter has been seen again at the sluice, usually by people who were looking for something else. ${warden.name}

    THE NEW TIDE GAUGE

    Several people have asked how the grey box on the pier head works. It points a small radar at the water and times the echo four times a second. Waves make any single reading useless, so the box keeps a minute's worth, throws away the wild ones, and sends the middle value to the office by radio. The heart of the program is short enough to print:

    def water_level(echoes, mount_height):
        distances = sorted(echo.metres for echo in echoes if echo.strength > 0.2)
        if len(distances) < 30:
            return None
        quarter = len(distances) // 4
        steady = distances[quarter:-quarter]
        return round(mount_height - sum(steady) / len(steady), 2)

    A message looks like this: {"station": "pier-head", "level_m": 3.41, "battery_v": 12.6, "samples": 236, "ok": true}. The battery is charged by a panel the size of a tea tray, and should last nineteen days without sun. The only fault so far was a reading of six metres on a calm afternoon, which proved to be a cormorant. ${engineer.name}

    FROM THE ARCHIVE

    In 1884 the harbour employed a man whose whole duty was to ring a bell in fog. The account books call him the sounder, and show that he was paid by the hour of bad weather, an arrangement that the commissioners came to regret. By 1887 Eastmere was, on paper, the foggiest place in the kingdom. An inspector sent from the city stayed at the inn for a fortnight of unbroken sunshine, during which the bell rang on nine days, and his report is a small masterpiece of restraint. The sounder was put on a fixed wage, whereupon the climate improved at once. He kept the post for another twenty-six years and is credited with bringing home the herring fleet in the great murk of 1902, when he rang for thirty-one hours and had to have his fingers opened for him. The bell now hangs in the primary school.

    A RECIPE FOR A GLUT OF MACKEREL

    Fillet six fish and pull out the pin bones. Bring 300 ml of cider vinegar to the boil with 150 ml of water, 60 g of sugar, two teaspoons of salt, a sliced onion, a carrot cut into coins, three bay leaves and a spoonful each of mustard seed and peppercorns. Let it simmer for five minutes. Lay the fillets skin side up in a dish that holds them snugly, pour the liquor over while it is still very hot, and cover. When it has cooled, put it in the refrigerator overnight. Eat it within three days, on dark bread with plenty of butter, or with warm potatoes and dill. Do not be tempted to use malt vinegar, as my father did, unless you also mean to strip a door. ${baker.name}

    LETTERS

    Sir, I have kept a boat here for forty years, and have never until now been asked to remember a password in order to have a shower. The old system, in which one put a coin in a slot and was scalded, had the merit of being understood by all. On Saturday I stood in a towel for a quarter of an hour while my telephone sent a code to my other telephone, which was on the boat. I do not oppose progress. I ask only that it should be kept away from the plumbing. Yours, ${reader.name}

    The editor replies: tokens are on sale again at the office, at fifty pence each.

    A visiting skipper writes from Brittany: Merci à toute l'équipe du port pour votre accueil. Nous sommes arrivés de nuit, fatigués, avec une voile déchirée, et quelqu'un nous attendait sur le ponton avec une lampe et du thé. Nous reviendrons l'été prochain, si possible par beau temps.

    And another from Kiel: Vielen Dank für die schnelle Hilfe mit unserer Wasserpumpe. Das Ersatzteil hat bis nach Hause gehalten, und die Kinder sprechen noch immer von den Seehunden.

    CHANGES TO THE MOORING TERMS

    Clause 7 is replaced from the first of January by the following. (a) The holder shall keep the vessel insured against liability to third parties, and shall produce the certificate within fourteen days of being asked. (b) Where a vessel is, in the reasonable opinion of the warden, likely to sink, break adrift or damage another, the warden may board, pump, move or beach it without notice, and the cost shall be a debt owed by the holder. (c) A berth left empty for more than twenty-eight consecutive days may be let to visitors, in which case one quarter of the fees received shall be credited to the holder. (d) Nothing in this clause makes the association responsible for loss caused by weather, tide, theft or birds. Holders who do not accept the change may give up their berth before that date and have the unused part of their fee returned.

    LAYING UP AN ENGINE

    Change the oil while it is warm, since old oil is acid and will spend the winter eating the bearings. Fill the fuel tank to the top, so that there is no air from which water can condense. Close the seacock, open the strainer, and run antifreeze through the raw-water side until it comes out of the exhaust in colour. Take out the impeller and tie it to the ignition key, where you cannot fail to find it in spring. Slacken the belts, stuff an oily rag in the air intake, and carry the battery home. Lastly, write down what you have done and tape the list to the hatch. Every April the workshop is called to at least one engine that has been protected so thoroughly that its owner cannot start it.

    RACING

    The last evening race was sailed in a dying breeze and a strengthening ebb, so that the leaders spent twenty minutes pointing at the finish while moving steadily away from it. Kittiwake was first to think of anchoring, and thereby rose from seventh place to first without moving at all. Second was Marigold, four minutes behind on corrected time, and third Slow Loris, whose crew had gone below to make soup. A protest that anchoring is not sailing was heard in the bar and dismissed, the rules being clear and the protester having tried it himself too late. The series goes to Marigold by two points. Prizes will be given at the laying-up supper, for which a few tickets remain; please say when you book whether you eat fish.

    THE SEASON IN FIGURES

    The office counted ${visitors} visitor nights between April and August, with the busiest week falling, as usual, in the only wet part of July. The average stay was a little over two nights. The launch made 612 trips, towed in 23 boats and recovered one garden shed. We sold 41,300 litres of diesel and nine tonnes of ice. Volunteers took 87 sacks of litter off the beach, which is fewer than last year, although opinion is divided on whether there was less litter or fewer volunteers. Water samples were rated excellent on eighteen occasions out of twenty, and both exceptions followed heavy rain.

    SMALL NOTICES

    For sale: a pair of spruce oars, eight feet long, newly leathered, £55. Wanted: crew for a delivery trip to the west coast in early October; must be able to cook at an angle. Found on the east pontoon: a child's red boot, a hearing aid and a brass sextant in a wooden case. The sextant is being kept in locker ${locker}, and its owner should be ready to describe the initials on the lid. The first-aid course has moved from the chapel to the lifeboat station. The crane will be out of use on the 29th for its yearly inspection. Copy for the next issue should reach the office by the last Friday of the month.

    That is the end of the newsletter. In which locker is the sextant? Answer with its number alone.
