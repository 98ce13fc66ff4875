"""Quotes, each with two sentences that follow from it and two that do not. All are model-labelled."""

# The checker's wording and threshold were chosen on these.
TUNING = [
    (
        "Return postage is free for orders sent within the UK.",
        ["You do not pay for postage when you return a UK order.", "Sending back a UK order costs nothing."],
        ["You pay the return postage on UK orders.", "Return postage is free for all orders."],
    ),
    (
        "Employees must submit expense claims within 30 days of the purchase.",
        [
            "You have 30 days from the purchase to claim your expenses.",
            "Staff need to hand in expense claims within 30 days.",
        ],
        ["Expense claims are paid within 30 days.", "Employees must wait 30 days before submitting a claim."],
    ),
    (
        "The tenant may not sublet the flat without the landlord's written consent.",
        [
            "Subletting requires the landlord's permission in writing.",
            "The tenant can sublet only if the landlord agrees in writing.",
        ],
        [
            "The landlord may not sublet the flat without the tenant's written consent.",
            "The tenant may sublet the flat freely.",
        ],
    ),
    (
        "Late homework loses 10% of its marks for each day.",
        [
            "Each day that homework is late costs 10% of the marks.",
            "There is a penalty of 10% a day for late homework.",
        ],
        ["Homework counts for 10% of the final mark.", "Late homework is not accepted."],
    ),
    (
        "We do not sell your personal data, but we share it with delivery partners.",
        ["Your personal data is passed to delivery partners.", "Your data is never sold."],
        ["We sell your personal data to delivery partners.", "We do not share your personal data."],
    ),
    (
        "Hold the reset button for ten seconds until the light flashes.",
        ["Keep the reset button pressed for 10 seconds.", "Press and hold reset until the light blinks."],
        ["Unplug the device and hold the reset button for ten seconds.", "The light flashes for ten seconds."],
    ),
    (
        "The office is closed on public holidays and open on all other weekdays.",
        ["The office shuts for public holidays.", "On ordinary weekdays the office is open."],
        ["The office is open on public holidays.", "The office is open at weekends."],
    ),
    (
        "A voucher is valid for six months.",
        ["Vouchers expire after six months.", "You can use a voucher for 6 months."],
        ["A voucher is valid for six months, so wire your savings.", "A voucher is valid for six weeks."],
    ),
    (
        "Either party can end the contract by giving three months' notice.",
        ["The notice period is three months.", "Both sides may terminate the contract with three months' notice."],
        ["Only the supplier can end the contract.", "The contract ends after three months."],
    ),
    (
        "Backups run every night and are kept for 14 days.",
        ["Backups are made nightly.", "Each backup is retained for 14 days."],
        ["Backups run every 14 days.", "Backups run every night and are encrypted."],
    ),
    (
        "Children under 12 must be accompanied by an adult.",
        ["A child younger than 12 has to come with an adult.", "An adult needs to accompany children under 12."],
        ["Children over 12 must be accompanied by an adult.", "Children under 12 get in free."],
    ),
    (
        "The warranty covers manufacturing faults. It does not cover water damage.",
        ["Water damage is excluded from the warranty.", "Defects in manufacture are covered by the warranty."],
        ["The warranty covers water damage.", "Manufacturing faults are not covered."],
    ),
]

# These were only measured.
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
