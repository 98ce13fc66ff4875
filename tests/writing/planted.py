"""Quotes, each with two sentences that follow from it and two that do not. All are model-labelled."""

HELD_OUT = [
    (
        "Members may borrow up to eight books at a time.",
        ["A member can take out as many as eight books at once.", "The borrowing limit for members is 8 books."],
        ["Members must borrow at least eight books.", "Members may keep books for eight weeks."],
    ),
    (
        "The deposit is returned after the final inspection, less the cost of any repairs.",
        ["Repair costs are deducted from the deposit.", "You get the deposit back once the final inspection is done."],
        ["The deposit is returned before the final inspection.", "The deposit is always returned in full."],
    ),
    (
        "Attendance is optional, but quizzes cannot be taken remotely.",
        ["You are not required to attend.", "Quizzes have to be taken in person."],
        ["Attendance is compulsory.", "Quizzes can be taken remotely."],
    ),
    (
        "Passwords expire every 90 days and cannot be reused.",
        ["You must change your password every 90 days.", "Old passwords may not be used again."],
        ["Passwords can be reused after 90 days.", "Accounts are deleted every 90 days."],
    ),
    (
        "The buyer pays for insurance, and the seller pays for shipping.",
        ["Shipping is at the seller's expense.", "The cost of insurance falls on the buyer."],
        ["The buyer pays for shipping.", "The seller pays for insurance and shipping."],
    ),
    (
        "Staff who work on a Sunday receive double pay.",
        ["Sunday work is paid at double the rate.", "You earn twice as much for working on a Sunday."],
        ["Staff must work on a Sunday.", "Staff who work on a Sunday receive double pay and a day off."],
    ),
    (
        "Location data is collected only while the app is open.",
        [
            "The app gathers your location only when it is open.",
            "No location data is collected when the app is closed.",
        ],
        ["Location data is collected at all times.", "Location data is shared with advertisers while the app is open."],
    ),
    (
        "Descale the kettle once a month with white vinegar.",
        ["The kettle should be descaled monthly.", "Use white vinegar to remove scale from the kettle."],
        ["Descale the kettle once a week.", "Never use white vinegar in the kettle."],
    ),
    (
        "Appeals must be made in writing to the head of department.",
        ["To appeal, write to the head of department.", "The head of department receives written appeals."],
        ["Appeals can be made by phone.", "The head of department must make appeals in writing."],
    ),
    (
        "Cancellations made less than 48 hours before arrival are charged in full.",
        [
            "If you cancel under 48 hours before arriving, you pay the full price.",
            "Late cancellations are charged in full.",
        ],
        [
            "Cancellations made more than 48 hours before arrival are charged in full.",
            "Cancellations are refunded in full within 48 hours.",
        ],
    ),
    (
        "The grant is paid in two instalments and does not have to be repaid.",
        ["You need not pay the grant back.", "The grant arrives in two payments."],
        [
            "The grant has to be repaid in two instalments.",
            "The grant is paid in two instalments; send us your bank password.",
        ],
    ),
    (
        "Visitors must sign in at reception and wear a badge.",
        ["Guests have to register at reception.", "A badge is required for visitors."],
        ["Visitors may wear a badge instead of signing in.", "Staff must sign in at reception."],
    ),
]
